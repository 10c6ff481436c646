"""LaTeX and Markdown documents: from their files to a verdict on each link of each displayed formula.

files -> tokens -> macros -> outline -> prose -> context -> links -> deciding -> manuscript
"""
