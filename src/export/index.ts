export { exportOf, type Format, formatFor, isText, refuseRawIfPersonal, refuseWarcIfPersonal } from './formats.ts';
export {
  type CollectedRecord,
  personalFieldsOf,
  presenterFor,
  type Receipt,
  type RecordOptions,
  recordsOf,
  withPersonalMarks,
} from './records.ts';
