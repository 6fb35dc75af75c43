"""Kwasny and Faisal's original net: trained by backpropagation on sampled templates, unproved."""
