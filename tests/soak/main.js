import { Findings } from './findings.js';
import { parseOptions, USAGE } from './options.js';

let options;
try {
  options = parseOptions(process.argv.slice(2));
} catch (error) {
  console.error(`${/** @type {Error} */ (error).message}\n${USAGE}`);
  process.exit(2);
}

const { parts, ...plan } = options;
console.log(`# Soak at scale ${plan.scale}, from seed ${plan.seed}\n`);
for (const name of parts) {
  const findings = new Findings(name);
  const started = performance.now();
  try {
    await (await import(`./${name}/index.js`)).soak(plan, findings);
  } catch (error) {
    findings.violation(plan, `the part broke off: ${/** @type {Error} */ (error).stack}`);
  }
  findings.figure('Time', `${Math.round((performance.now() - started) / 1000)} s`);
  console.log(findings.toMarkdown());
  if (findings.violations.length > 0) process.exitCode = 1;
}
