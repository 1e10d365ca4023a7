cimport cython

cdef unsigned long long ALL_BITS, LARGEST
cdef int ADD, SUB, AND, OR, XOR

@cython.locals(inverse="long long")
cdef long long as_signed(unsigned long long pattern) noexcept
cdef long long apply(int operator, unsigned long long old, unsigned long long operand) noexcept
@cython.locals(size="long long")
cdef long long wrap(long long value, int width) noexcept
@cython.locals(half="long long")
cdef long long fit(long long value, int width) noexcept
