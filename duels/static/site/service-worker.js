// Shows what the server pushes, while no page need be open. It caches nothing: a game must never be stale.

addEventListener("install", () => skipWaiting());

addEventListener("push", (event) => {
  const { title, body, url } = event.data.json();
  // An open page that notifies uses the same tag, so the two make one.
  const options = { body, tag: url, renotify: true, data: url, icon: "/static/site/icon-192.png" };
  event.waitUntil(registration.showNotification(title, options));
});

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(goTo(new URL(event.notification.data, location.origin).href));
});

// Never in place of another page, which may be a game under way.
async function goTo(address) {
  const pages = await clients.matchAll({ type: "window", includeUncontrolled: true });
  return pages.find((page) => page.url === address)?.focus() ?? clients.openWindow(address);
}
