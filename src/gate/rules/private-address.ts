import ipaddr from 'ipaddr.js';

/** Anything but an ordinary public address: loopback, private, link-local, reserved, or one of those inside IPv6. */
export function isPrivate(address: string): boolean {
  const parsed = ipaddr.process(address);
  if (parsed.range() !== 'rfc6052') return parsed.range() !== 'unicast';
  // A network with only IPv6 reaches public IPv4 sites through these.
  return ipaddr.fromByteArray(parsed.toByteArray().slice(12)).range() !== 'unicast';
}
