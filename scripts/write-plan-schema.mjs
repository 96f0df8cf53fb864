// Writes plan.schema.json from the plan's schema. A test fails when the two differ.
import { writeFileSync } from 'node:fs';
import { planJsonSchema } from '../dist/plan/index.js';

writeFileSync(new URL('../plan.schema.json', import.meta.url), `${JSON.stringify(planJsonSchema(), null, 2)}\n`);
