export type { CrawlOptions } from './engine.ts';
export type { Progress } from './progress.ts';
export { Reservations } from './reservations.ts';
export { crawlPlan, replayPlan } from './run-plan.ts';
export { crawlSpider, type SpiderOptions } from './run-spider.ts';
export type { SpiderRequest, SpiderResponse } from './spiders/response.ts';
export { type CallbackResult, CSVFeedSpider, SitemapSpider, Spider, XMLFeedSpider } from './spiders/spiders.ts';
export type { Outcome, RunSummary } from './summary.ts';
