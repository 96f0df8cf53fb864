export { exportOf, type Format, formatFor } from './formats.ts';
export { type CollectedRecord, type Receipt, type RecordOptions, recordsOf, withPersonalMarks } from './records.ts';
export { checkWritable, writeWhole } from './whole-file.ts';
