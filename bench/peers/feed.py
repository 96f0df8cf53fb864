"""Three fields of each record, as JSON Lines. Usage: feed.py scrapy|lxml FILE"""
import json
import sys

URI = "http://www.icasi.org/CVRF/schema/vuln/1.1"
ID, PUBLISHED, URLS = "v:CVE/text()", "v:Notes/v:Note[@Title='Published']/text()", "v:References/v:Reference/v:URL/text()"


def with_scrapy(path):
    from scrapy.utils.iterators import xmliter_lxml

    with open(path, "rb") as file:
        for node in xmliter_lxml(file.read(), "Vulnerability", namespace=URI, prefix="v"):
            yield {"id": node.xpath(ID).get(), "published": node.xpath(PUBLISHED).get(), "urls": node.xpath(URLS).getall()}


def with_lxml(path):
    from lxml import etree

    id_of, published_of, urls_of = (etree.XPath(one, namespaces={"v": URI}, smart_strings=False) for one in (ID, PUBLISHED, URLS))
    for _, node in etree.iterparse(path, tag=f"{{{URI}}}Vulnerability"):
        yield {"id": id_of(node)[0], "published": published_of(node)[0], "urls": urls_of(node)}
        node.clear()


encode = json.JSONEncoder(separators=(",", ":")).encode
for record in {"scrapy": with_scrapy, "lxml": with_lxml}[sys.argv[1]](sys.argv[2]):
    sys.stdout.write(encode(record) + "\n")
