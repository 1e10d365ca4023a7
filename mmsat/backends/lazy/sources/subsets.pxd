cimport cython
from mmsat cimport buffers
from mmsat.trace cimport parts
from mmsat.buffers cimport Stack
from mmsat.trace.columns cimport Trace
from mmsat.trace.locks cimport Locks
from mmsat.relations.sparse cimport grouping

cdef int CERTAIN, IDLE, NO_SOURCE, NONE, READ, WRITE, BLOCKED, NOTIFY, UNCERTAIN, WOKEN

@cython.locals(event=int)
cpdef int[::1] all_but(int size, list omitted)
@cython.locals(event=int)
cpdef list absent_from(int[::1] order, list events, int size)
cpdef int[::1] components(Trace trace)
cdef int _root(int[::1] parent, int item) noexcept
cpdef grouping.Groups partition(Trace trace, int[::1] part_of, bint whole_threads)
@cython.locals(is_open=bint)
cpdef list parts_with_choices(Trace trace, grouping.Groups groups, int[::1] known)
@cython.locals(halves="unsigned long long", whole=Trace)
cpdef Trace with_whole_updates(Trace trace, Stack kept)
@cython.locals(halves="unsigned long long", events=Stack)
cpdef int[::1] with_both_halves(Trace trace, int[::1] order, int[::1] kept)
@cython.locals(own="unsigned long long", other="unsigned long long", viewer=int, members="unsigned long long", here=bint)
cpdef unsigned char[::1] only_in(Trace trace, unsigned char[::1] status, view, int location)
cpdef list open_places(Trace trace, unsigned char[::1] status, int[::1] sources, int[::1] events)
cpdef int[::1] sources_within(int[::1] sources, int[::1] kept, Trace part)
cpdef copy_sources_back(int[::1] within, int[::1] kept, int[::1] sources)
cpdef int[::1] events_at(int[::1] indices, int[::1] kept)
@cython.locals(compact=Trace, location=int, number=int)
cpdef Trace without_unused_locations(Trace part, finals)
@cython.locals(kept=Stack)
cpdef int[::1] without_spinning(Trace trace, Locks locks, int[::1] events)
cpdef pin_releases(Trace part, int[::1] kept, Locks locks, int[::1] sources)
@cython.locals(kept=Stack, is_rival=bint)
cpdef int[::1] with_rival_writes(Trace trace, int read)
