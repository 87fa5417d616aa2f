"""Healthy and sick trained models, on which the clinic is measured.

A language model wrote them, and had not seen the clinic. Their stories are invented, and so is all
their data but the digits.
"""
