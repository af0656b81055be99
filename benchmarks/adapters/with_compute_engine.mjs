// Compute Engine: `parse` each side, then `isIdenticallyEqual`. The protocol is that of protocol.py.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const { ComputeEngine } = createRequire(`${process.argv[2]}/`)("@cortex-js/compute-engine");
const TIME_LIMIT_MS = 500; // only its median is compared, which this does not touch
const engine = new ComputeEngine();

function decide({ left, right, assume }) {
  for (const assumption of assume) {
    try {
      engine.assume(engine.parse(assumption));
    } catch {
      // It goes on without an assumption that it cannot hold.
    }
  }
  const sides = [left, right].map((side) => engine.parse(side.replaceAll("\\log", "\\ln").replaceAll("\\ln_", "\\log_")));
  if (!sides.every((side) => side.isValid)) return null;
  const [first, second] = sides.map((side) => side.evaluate());
  return first.isIdenticallyEqual(second) ?? differ(first, second);
}

// It never says that sides with variables differ, so they are tried at small positive integers.
function differ(first, second) {
  const names = [...new Set([...first.unknowns, ...second.unknowns])];
  const point = Object.fromEntries(names.map((name, index) => [name, engine.number(index + 2)]));
  const gap = first.subs(point).N().sub(second.subs(point).N()).abs().N().re;
  return Number.isFinite(gap) && gap > 1e-6 ? false : null;
}

for await (const line of createInterface({ input: process.stdin })) {
  const problem = JSON.parse(line);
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
