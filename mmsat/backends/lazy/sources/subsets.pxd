cimport cython
from mmsat cimport buffers
from mmsat.trace cimport parts
from mmsat.backends.lazy.candidates cimport Candidates
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse cimport grouping

cdef int CERTAIN, IDLE, NO_SOURCE, NONE, READ

@cython.locals(event=int)
cpdef int[::1] all_but(int size, list omitted)
@cython.locals(event=int)
cpdef list absent_from(int[::1] order, list events, int size)
cpdef grouping.Groups by_location(Trace trace)
@cython.locals(own="unsigned long long", other="unsigned long long", viewer=int, members="unsigned long long", here=bint)
cpdef unsigned char[::1] only_in(Trace trace, unsigned char[::1] status, view, int location)
cpdef list open_places(Trace trace, unsigned char[::1] status, int[::1] sources, int[::1] events)
cpdef list sources_outside(int[::1] events, int[::1] sources, unsigned char[::1] marks)
cpdef bint keeps_every_choice(Candidates whole, Candidates part, int[::1] kept) except -1
cpdef int[::1] sources_within(int[::1] sources, int[::1] kept, Trace part)
cpdef copy_sources_back(int[::1] within, int[::1] kept, int[::1] sources)
cpdef int[::1] events_at(int[::1] indices, int[::1] kept)
@cython.locals(compact=Trace, location=int, number=int)
cpdef Trace without_unused_locations(Trace part)
