cimport cython
from mmsat cimport buffers
from mmsat.backends.lazy.sources.beam.chains cimport Chains
from mmsat.backends.lazy.sources.beam.machine cimport Machine
from mmsat.backends.lazy.sources.beam.ranking cimport Ranking
from mmsat.backends.lazy.sources.beam.rows cimport Rows
from mmsat.buffers cimport Stack

cdef int NONE, STEP, MOVE, SAME_BUCKET, SWITCHES, THREAD, EXTRA, _DROPPED
cdef int _MAX_WIDTH, _WORTH_KEEPING_WHOLE
cdef int _MOVE_WORK, _RANKING_WORK, _TICK_WORK, _TURN_WORK, _FEWEST_LEVELS, _MOST_LEVELS

@cython.final
cdef class Frontier:
    cdef readonly Machine machine
    cdef Chains chains
    cdef Rows rows
    cdef Ranking ranking
    cdef object heuristic, budget
    cdef list routes
    cdef Stack steps
    cdef int[::1] buckets, reached
    cdef int stride, parents, end, bucket_count, clock, restored, sight, patience
    cdef readonly int max_width, level, count, found
    cdef readonly long long work
    cdef long long ticked
    cdef readonly bint whole
    cpdef advance(self, int width, int sight, int patience)
    cpdef int _placed(self, int row)
    @cython.locals(position=int)
    cpdef list heads(self, int row)
    @cython.locals(rows="int[::1]")
    cpdef restore(self, checkpoint)
    cdef _route(self, int row)
    cdef inline int _extra(self, int row) noexcept
    cdef inline void _label(self, int row, int step, int move) noexcept
    cdef int _note_step(self, int row) except? -1
    cdef void _begin_level(self)
    cdef void _end_level(self, int width)
    cdef void _expand(self, int row, int first_chain, int end_chain)
    cdef inline bint _is_worth_trying(self, int at, int position) noexcept
    @cython.locals(chain=int, idle=int, at=int)
    cdef bint _go_on(self, int row) except -1
    cdef bint _starves(self, int row) noexcept
    cdef void _admit(self, int row)
    @cython.locals(steadier=bint)
    cdef void _keep_the_steadier(self, int row, int other) noexcept
    cdef void _drop_covered(self, int row) noexcept
    cdef void _keep(self, int width)
    cdef void _cut(self, int width)
    cdef inline bint _is_dropped(self, int row) noexcept
    cdef void _spend(self, int work)
