cimport cython
from mmsat.trace.columns cimport Trace
from mmsat.verify.choices cimport Choices
from mmsat.verify.cycles cimport CycleCheck

@cython.locals(choices=Choices, number=int)
cpdef find_gap(Trace trace, model, refutation, budget)
