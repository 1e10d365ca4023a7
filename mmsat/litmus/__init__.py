r"""Lists the final states that a model allows a litmus test, as herd7 does.

>>> from mmsat import litmus
>>> test = litmus.parse('''X86 SB
... { }
... P0          | P1          ;
... MOV [x],$1  | MOV [y],$1  ;
... MOV EAX,[y] | MOV EAX,[x] ;
... exists (0:EAX=0 /\\ 1:EAX=0)''')
>>> litmus.run(test).observation, litmus.run(test, "sc").observation
('Sometimes', 'Never')
"""

from mmsat.litmus.answer import Answer, run
from mmsat.litmus.parser import Test, parse, read

__all__ = ["Answer", "Test", "parse", "read", "run"]
