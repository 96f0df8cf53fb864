import { Doubt } from './doubt.ts';
import { monthNamed } from './months.ts';

/** Hours from UTC. `CST`, `IST` and `BST` are left out, since each names several zones. */
const ZONES: Record<string, number> = {
  z: 0,
  ut: 0,
  utc: 0,
  gmt: 0,
  wet: 0,
  cet: 1,
  mez: 1,
  cest: 2,
  mesz: 2,
  eet: 2,
  eest: 3,
  msk: 3,
  jst: 9,
  kst: 9,
  aest: 10,
  aedt: 11,
  edt: -4,
  est: -5,
  cdt: -5,
  mdt: -6,
  mst: -7,
  pdt: -7,
  pst: -8,
};

const TIME =
  /(?<![\d:+])(\d{1,2})(?::(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?(?![\d:])|(?= ?[ap]\.?m(?![a-z]) ?(?!\d{1,2}[.]))) ?(?:([ap])\.? ?m(?![a-z])\.?)? ?\(?([a-z]{1,4}(?![a-z]))? ?(?:([+-])(\d{1,2}):?(\d\d)?(?![\d:]))?/;

/** Words for the halves of the day, where they don't follow the time as `am` and `pm`. */
const AFTERNOON = /午後|下午|晚上|傍晚|中午|오후|(?:^|\s)(?:pm|م|مساء\S*|μ\.?μ\.?)(?:\s|$)/;
const MORNING = /午前|上午|早上|凌晨|오전|(?:^|\s)(?:ص|صباح\S*|π\.?μ\.?)(?:\s|$)/;

const two = (number: number | string): string => String(number).padStart(2, '0');

function offsetText(minutes: number): string {
  const size = Math.abs(minutes);
  return minutes === 0 ? 'Z' : `${minutes < 0 ? '-' : '+'}${two(Math.floor(size / 60))}:${two(size % 60)}`;
}

/** Takes the time out of a folded text. `time` is ISO 8601 from its `T` on, or empty if the text has none. */
export function splitTime(text: string): { time: string; rest: string } | Doubt {
  const match = TIME.exec(text);
  if (!match) return { time: '', rest: text };
  const [whole, hours, minutes = '00', seconds, fraction, half, word = '', sign, zoneHours, zoneMinutes] = match;
  const rest = `${text.slice(0, match.index)} ${text.slice(match.index + whole.length)}`;
  const isAfternoon = half ? half === 'p' : AFTERNOON.test(rest);
  const twelveHours = half || isAfternoon || MORNING.test(rest);
  const hour = twelveHours ? (Number(hours) % 12) + (isAfternoon ? 12 : 0) : Number(hours);
  if (Number(hours) > (twelveHours ? 12 : 23) || Number(minutes) > 59 || Number(seconds ?? 0) > 59) {
    return new Doubt('holds a time that does not exist');
  }
  // `10:00-11:00` is a range. An offset comes after seconds or a zone's name, or has no colon.
  const isRange = sign === '-' && !seconds && !word && !/-\d{4}$/.test(whole);
  if (TIME.test(rest) || isRange || (sign && Number(zoneHours) > 14))
    return new Doubt('holds more than one time; pick one with a regex');

  const named = Object.hasOwn(ZONES, word) ? ZONES[word] : undefined;
  if (named === undefined && /^(?:[a-z]{2,3}t|[ecmp]t|wib)$/.test(word) && !monthNamed(word, undefined)) {
    return new Doubt('names a time zone that is not known for certain; take the date alone with a regex');
  }
  const given = sign && (sign === '-' ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes ?? 0));
  const offset = typeof given === 'number' ? given : named === undefined ? undefined : named * 60;
  return {
    time: `T${two(hour)}:${minutes}:${seconds ?? '00'}${fraction ? `.${fraction}` : ''}${offset === undefined ? '' : offsetText(offset)}`,
    // A word after the time that is no zone may be the month.
    rest:
      named === undefined ? `${text.slice(0, match.index)} ${word} ${text.slice(match.index + whole.length)}` : rest,
  };
}
