// mannerly/robots
export type { Agent, ContentPreference, Explanation, RequestRate, Robots, RobotsWarning } from '../robots/index.ts';
export { canFetch, parseRobots } from '../robots/index.ts';
