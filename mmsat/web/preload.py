"""Imported by the fork server: one answer now loads all that later ones would each have to."""

from mmsat.web.answers import page_answer

page_answer("0: x := 1\n1: x := 1\n1: x == 1\n1: x == 0", "sc", seconds=5)
