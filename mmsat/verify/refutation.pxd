cimport cython
from mmsat.trace cimport Trace
from mmsat.verify.choices cimport Choices
from mmsat.verify.cycles cimport CycleCheck

@cython.locals(choices=Choices, number=int)
cpdef find_gap(Trace trace, model, refutation, budget)
