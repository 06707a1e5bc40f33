// Counts the page's short timers, which may be about to add text. A page that tampers with the
// count only makes us wait more or less.
(() => {
  const { setTimeout: set, clearTimeout: clear } = window;
  const waiting = new Set();
  Object.defineProperty(window, "__waitingTimers", { get: () => waiting.size });
  window.setTimeout = (work, delay, ...rest) => {
    const id = set(work, delay, ...rest);
    if (delay > 100 && delay <= 4000) {
      waiting.add(id);
      set(() => waiting.delete(id), delay);
    }
    return id;
  };
  window.clearTimeout = (id) => {
    waiting.delete(id);
    clear(id);
  };
})();
