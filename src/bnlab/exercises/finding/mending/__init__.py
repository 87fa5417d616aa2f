"""Find a slip by making small edits of the learner's own code, until one makes it pass.

The idea is that of Singh, Gulwani and Solar-Lezama (PLDI 2013). `search.py` tries the edits that
the other files propose.
"""
