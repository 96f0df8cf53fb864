import type { Money } from '../extract/index.ts';
import type { SourceLayout, Store, StoredRun } from '../store/index.ts';
import type { CollectedRecord, Receipt } from './records.ts';

export interface Column {
  name: string;
  read(record: CollectedRecord): unknown;
}

const RECEIPT: (keyof Receipt)[] = [
  'id',
  'url',
  'fetchedAt',
  'status',
  'revalidatedAt',
  'run',
  'raw',
  'source',
  'rules',
  'problems',
];

const own = (record: CollectedRecord, name: string): unknown => (Object.hasOwn(record, name) ? record[name] : null);

/** A spider's fields are known only from its records, so those are read once for their names. */
export async function layoutOf(store: Store, { id, layout }: StoredRun): Promise<SourceLayout[]> {
  if (!layout.some(({ isOpen }) => isOpen)) return layout;
  const names = new Set<string>();
  for await (const { values } of store.runs.records(id)) for (const name of Object.keys(values)) names.add(name);
  return [
    { name: '', fields: [...names].map((name) => ({ name, rule: '', type: 'text', many: false, personal: false })) },
  ];
}

/** A record laid flat: every source's fields, money as two columns, and then the receipt. */
export function columnsOf(layout: SourceLayout[]): Column[] {
  const fields = layout.flatMap((source) => source.fields);
  const names = new Set(fields.map(({ name }) => name));
  const ofFields = [...names].flatMap((name): Column[] => {
    const isMoney = fields.every((field) => field.name !== name || (field.type === 'money' && !field.many));
    if (!isMoney || names.has(`${name}.amount`) || names.has(`${name}.currency`))
      return [{ name, read: (record) => own(record, name) }];
    return (['amount', 'currency'] as const).map((part) => ({
      name: `${name}.${part}`,
      read(record) {
        const value = own(record, name);
        return value instanceof Object ? (value as Money)[part] : value;
      },
    }));
  });
  return [
    ...ofFields,
    ...RECEIPT.map((key): Column => ({ name: `_provenance.${key}`, read: (record) => record._provenance[key] })),
  ];
}
