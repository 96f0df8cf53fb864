// mannerly
export type { Progress, RunSummary } from '../crawl/index.ts';
export { MannerlyError } from '../errors.ts';
export type { CollectedRecord, Receipt } from '../export/index.ts';
export type { Money } from '../extract/index.ts';
export { RefusedError } from '../gate/index.ts';
export { type Identity, loadPlan, type Pace, type Plan, PlanError } from '../plan/index.ts';
export { type Run, type RunOptions, runPlan } from './run-plan.ts';
