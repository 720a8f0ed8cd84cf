// The service worker, which keeps one whole version of the site.

/** `web/build` fills this in. */
const SITE = { version: '', files: [''] };
const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

// Several copies of the site may share a host.
const PREFIX = `respite ${scope.registration.scope} `;
const CACHE = PREFIX + SITE.version;

scope.addEventListener('install', event => {
  const requests = ['./', ...SITE.files].map(file => new Request(file, { cache: 'no-cache' }));
  event.waitUntil(caches.open(CACHE).then(cache => cache.addAll(requests)));
});

// A new version takes over once no tab uses the old one.
scope.addEventListener('activate', event => event.waitUntil((async () => {
  const old = (await caches.keys()).filter(name => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(old.map(name => caches.delete(name)));
  await scope.clients.claim();
})()));

scope.addEventListener('fetch', event => event.respondWith((async () => {
  const kept = await caches.match(event.request, { cacheName: CACHE, ignoreSearch: true });
  // A host may redirect `index.html`, and a browser will not open a page that was redirected.
  return kept ? new Response(kept.body, kept) : fetch(event.request);
})()));
