"""Following every link of a site on a plain file server."""

import threading
from contextlib import contextmanager
from functools import partial
from html.parser import HTMLParser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urldefrag, urljoin

import httpx


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def hosting(folder):
    """The folder's address, which is below the server's root."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder.parent))
    threading.Thread(target=server.serve_forever, args=[0.05]).start()
    try:
        with httpx.Client(trust_env=False, follow_redirects=True) as client:
            yield f"http://127.0.0.1:{server.server_port}/{folder.name}/", client
    finally:
        server.shutdown()
        server.server_close()


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.links, self.loads, self.tags, self.text = [], [], set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        (self.links if tag == "a" else self.loads).extend(value for key, value in attributes if key in ("href", "src"))

    def handle_data(self, data):
        self.text += data


def crawl(url, client):
    """The pages that can be reached, by their addresses; and what is broken, or is loaded from elsewhere."""
    pages, faults, waiting, seen = {}, [], [url], {url}
    while waiting:
        response = client.get(address := waiting.pop())
        if response.status_code != 200:
            faults.append(address)
        elif response.headers["content-type"].startswith("text/html"):
            page = pages[address] = Page(response.content.decode())
            for link in dict.fromkeys([*page.links, *page.loads]):
                target = urldefrag(urljoin(address, link)).url
                if not target.startswith(url):
                    is_fine = link not in page.loads and link.startswith(("http://", "https://"))
                    faults += [] if is_fine else [link]
                elif target not in seen:
                    seen.add(target)
                    waiting.append(target)
    return pages, faults
