"""Turns a model and a trace into graphs of linear size, without ever listing a relation's pairs."""
