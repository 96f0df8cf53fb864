"""Follows every link and reads two fields, as JSON Lines. Usage: crawl.py usual|by-hand START_URL…"""
import json
import sys
from urllib.parse import urljoin

import scrapy
from scrapy.crawler import CrawlerProcess
from scrapy.linkextractors import LinkExtractor

STARTS = sys.argv[2:]
ORIGINS = tuple(start[: start.rindex("/") + 1] for start in STARTS)


def write_fields(response):
    print(json.dumps({"title": response.xpath("string(//title)").get(), "heading": response.xpath("string(//h1)").get()}))


class Usual(scrapy.Spider):
    name = "usual"
    links = LinkExtractor(allow=r"^http://127\.[^#]*\.html", process_value=lambda url: url.split("#")[0])

    async def start(self):
        for url in STARTS:
            yield scrapy.Request(url)

    def parse(self, response):
        write_fields(response)
        yield from response.follow_all(self.links.extract_links(response))


class ByHand(scrapy.Spider):
    """Goes round LinkExtractor and the duplicate filter, with lxml itself and a set."""

    name = "by-hand"
    start_urls = STARTS
    seen = set(STARTS)

    def parse(self, response):
        write_fields(response)
        for href in {href.split("#")[0] for href in response.selector.root.xpath("//a/@href", smart_strings=False)}:
            url = urljoin(response.url, href)
            if url not in self.seen and url.endswith(".html") and url.startswith(ORIGINS):
                self.seen.add(url)
                yield scrapy.Request(url, dont_filter=True)


process = CrawlerProcess({
    "ROBOTSTXT_OBEY": True,
    "CONCURRENT_REQUESTS": 16,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 4,
    "DOWNLOAD_DELAY": 0,
    "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.DownloaderAwarePriorityQueue",
    "COOKIES_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
    "REFERER_ENABLED": False,
    "RETRY_ENABLED": False,
    "LOG_LEVEL": "ERROR",
})
process.crawl(Usual if sys.argv[1] == "usual" else ByHand)
process.start()
