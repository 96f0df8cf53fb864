export { reportOn } from './report.ts';
