import { counted } from '../wording.ts';
import { locators } from './load.ts';
import { PlanError, type PlanProblem, problemAt } from './problems.ts';
import type { Plan } from './schema.ts';
import { dayIn } from './units.ts';

const OWNER = "the project's owner";
const DEVELOPER = 'the developer';
const COUNSEL = 'legal counsel';
const PROCESS = "the process's owner";

const QUESTIONS: [key: string, who: string, question: string][] = [
  [
    'checklist.purpose.kind',
    OWNER,
    'What kind of use is it: internal-analysis, pricing, product, republishing, search-index or ai-training?',
  ],
  ['checklist.purpose.summary', OWNER, 'What is the data for, in one line?'],
  ['checklist.officialSource', DEVELOPER, 'Is there an official feed or API, or could we just ask?'],
  ['checklist.terms.url', COUNSEL, "Where are the site's terms? If it has none, say so."],
  [
    'checklist.terms.automatedAccess',
    COUNSEL,
    'What do the terms say of automated access: allowed, silent, consent-given, consent-needed or forbidden?',
  ],
  ['checklist.terms.reviewedBy', COUNSEL, 'Who read the terms?'],
  ['checklist.terms.reviewedOn', COUNSEL, 'When were the terms read?'],
  ['checklist.copyright', COUNSEL, 'Is any of it a protected work, beyond facts?'],
  ['checklist.personalData', `${OWNER}, with counsel`, 'Does any field identify a person?'],
  ['pace.why', DEVELOPER, 'Why is this pace right for the site?'],
  ['checklist.retention.keepFor', PROCESS, 'How long is the data kept?'],
  ['checklist.retention.deletedBy', PROCESS, 'Who deletes it?'],
  ['checklist.approval.by', PROCESS, 'Who approved this plan?'],
  ['checklist.approval.date', PROCESS, 'When was it approved?'],
  ['checklist.approval.reviewAgainOn', PROCESS, 'When is it reviewed again?'],
];

/** An answer that is given, and still keeps its question open. */
function objectionTo(key: string, answer: unknown, today: string): string | undefined {
  if (key.endsWith('.automatedAccess') && answer === 'forbidden')
    return 'The terms forbid automated access. Will the site give its consent?';
  if (key.endsWith('.automatedAccess') && answer === 'consent-needed')
    return "The terms ask for the site's consent. Has it been given?";
  const isOverdue = key.endsWith('.reviewAgainOn') && (dayIn(String(answer)) ?? '') < today;
  return isOverdue ? `The review was due on ${answer}. Is the plan still approved, and until when?` : undefined;
}

function openQuestions(plan: Plan, now: number): PlanProblem[] {
  const today = new Date(now).toISOString().slice(0, 10);
  return QUESTIONS.flatMap(([key, who, question]) => {
    const path = key.split('.');
    const answer = path.reduce<unknown>(
      (holder, step) => (holder as Record<string, unknown> | undefined)?.[step],
      plan,
    );
    const open = answer === undefined ? question : objectionTo(key, answer, today);
    return open ? [problemAt(path, 'key', `${open} (Ask ${who}.)`, locators.get(plan))] : [];
  });
}

/** @throws {PlanError} `checklist-open`, with every question that is. */
export function requireChecklist(plan: Plan, now: number): void {
  const open = openQuestions(plan, now);
  if (open.length === 0) return;
  const heading = `The checklist of ${plan.name} has ${counted(open.length, 'open question')}, so nothing was requested.`;
  throw new PlanError('checklist-open', open, heading);
}
