"""Follows every link and reads two fields, as JSON Lines. Usage: crawl.py START_URL…"""
import json
import sys
from urllib.parse import urljoin

import scrapy
from scrapy.crawler import CrawlerProcess

STARTS = sys.argv[1:]
ORIGINS = tuple(start[: start.rindex("/") + 1] for start in STARTS)


class Manual(scrapy.Spider):
    name = "manual"
    start_urls = STARTS
    seen = set(STARTS)

    # LinkExtractor and the duplicate filter are several times slower than XPath and a set.
    def parse(self, response):
        print(json.dumps({"title": response.xpath("string(//title)").get(), "heading": response.xpath("string(//h1)").get()}))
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
process.crawl(Manual)
process.start()
