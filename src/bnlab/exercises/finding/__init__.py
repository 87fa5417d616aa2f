"""Find why an answer is wrong. `marking.py` leads. What is found is records, and no words."""
