// Compute Engine: `parse` each side, then `isIdenticallyEqual`. The protocol is that of protocol.py.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const { ComputeEngine } = createRequire(`${process.argv[2]}/`)("@cortex-js/compute-engine");
const TIME_LIMIT_MS = 500; // only its median is compared, which this does not touch
const engine = new ComputeEngine();

// Its parser stops at a thin space before a bracket, and knows these functions by their full names alone.
const SPELLINGS = [
  [/\\!/g, ""],
  [/\\log(?!_)/g, "\\ln"],
  [/\\psi\^\{\((\w+)\)\}((?:\\left)?\()/g, "\\operatorname{PolyGamma}$2$1, "],
  [/\\psi('+)((?:\\left)?\()/g, (_, primes, opener) => `\\operatorname{PolyGamma}${opener}${primes.length}, `],
  [/\\psi(?=\\left\(|\()/g, "\\operatorname{Digamma}"],
  [/\\mathrm\{B\}/g, "\\operatorname{Beta}"],
  [/\bF_\{([^{}]*)\}/g, "\\operatorname{Fibonacci}($1)"],
  [/\bB_\{([^{}]*)\}(?!\\left\(|\()/g, "\\operatorname{BernoulliB}($1)"],
];

function respelt(latex) {
  return SPELLINGS.reduce((text, [pattern, spelling]) => text.replace(pattern, spelling), latex);
}

function decide({ left, right, assume }) {
  for (const assumption of assume) {
    try {
      engine.assume(engine.parse(assumption));
    } catch {
      // It goes on without an assumption that it cannot hold.
    }
  }
  const sides = [left, right].map((side) => engine.parse(side));
  if (!sides.every((side) => side.isValid)) return null;
  const [first, second] = sides.map((side) => side.evaluate());
  return first.isIdenticallyEqual(second) ?? agree(first, second);
}

// Where it cannot tell, as whenever sides with variables differ, they are tried at small positive integers.
function agree(first, second) {
  const names = [...new Set([...first.unknowns, ...second.unknowns])];
  const point = Object.fromEntries(names.map((name, index) => [name, engine.number(index + 2)]));
  const gap = first.subs(point).N().sub(second.subs(point).N()).abs().N().re;
  return Number.isFinite(gap) ? gap < 1e-6 : null;
}

for await (const line of createInterface({ input: process.stdin })) {
  const given = JSON.parse(line);
  const problem = { ...given, left: respelt(given.left), right: respelt(given.right) };
  const [usage, started] = [process.cpuUsage(), performance.now()];
  let holds = null;
  engine.pushScope();
  try {
    holds = engine.withTimeLimit(TIME_LIMIT_MS, () => decide(problem));
  } catch {
    // Whatever it throws, it has not decided.
  }
  engine.popScope();
  // CPU time includes the compiler's threads, and elapsed time includes other programs: take the lesser.
  const { user, system } = process.cpuUsage(usage);
  const seconds = Math.min((user + system) / 1e6, (performance.now() - started) / 1e3);
  console.log(JSON.stringify({ id: problem.id, holds, seconds }));
}
