import { exitCode } from './codes.ts';
import { lines, type Signature } from './signature.ts';

/** Errors of the code itself. They name no cause, but keep looser wordings from naming a wrong one. */
export const BUGS: readonly Signature[] = [
  {
    id: 'programming-error',
    cause: 'application-error',
    shows: 'a mistake in the code',
    inCode: true,
    vague: true,
    phrases: [
      /\b(?:Type|Name|Attribute|Key|Index|Reference|UnboundLocal|ZeroDivision|DivisionByZero|NoMethod|Recursion|StackOverflow|ArgumentCount|NotImplemented|FunctionClause|CaseClause|Match|UndefinedFunction|BadMap|Arithmetic)Error\b|ParseError\(code/,
      ...lines(`
        (null pointer|null reference|class cast|invalid cast|arithmetic|divide by zero|concurrent modification) exception
        (index out of bounds|index out of range|slice bounds out of range|maximum call stack size exceeded)
        (nil pointer dereference|assignment to entry in nil map|interface conversion|integer divide by zero)
        concurrent map (writes|read and map write|iteration and map write)
        (call to undefined function|call to undefined method|call to member function|undefined method|undefined local variable)
        (cannot read properties of|cannot read property|unwrap on none value)
        (java level deadlock|all goroutines are asleep|attempt to index a nil value|attempt to call a nil value|uninitialized constant)
        (stack level too deep|wrong number of arguments given|send on closed channel|close of closed channel)`),
    ],
    // Node's fetch reports a failed connection as a TypeError.
    unless: ['type error (fetch failed|terminated|cannot fetch|network)'],
  },
  {
    id: 'native-crash',
    cause: 'application-error',
    shows: 'the process crashing',
    vague: true,
    phrases: [exitCode('139'), '(segmentation fault|segfault|sigsegv|core dumped|signal 11)'],
  },
];
