// Runs in a world of its own, where the page's scripts cannot replace what it calls.
(() => {
  const pause = (ms) => new Promise((done) => setTimeout(done, ms));
  const painted = () => Promise.race([new Promise(requestAnimationFrame), pause(100)]);

  // The document, with the shadow roots and frames that a script can reach.
  function* roots(root = document) {
    yield root;
    for (const element of root.querySelectorAll("*")) {
      const inner = element.shadowRoot ?? element.contentDocument;
      if (inner?.querySelectorAll) yield* roots(inner);
    }
  }
  const all = (selector) => [...roots()].flatMap((root) => [...root.querySelectorAll(selector)]);

  // A snapshot of the layout has no styles for these two parts of an element.
  function hidesByPart(element) {
    const own = getComputedStyle(element);
    if (element.localName == "details") {
      const part = getComputedStyle(element, "::details-content");
      const effects = [part.transform, part.scale, part.filter, part.clipPath, part.maskImage];
      if (part.opacity < 1 || part.height == "0px" || effects.some((value) => value != "none"))
        return true;
    }
    if (own.display == "inline" || !element.checkVisibility()) return false;
    const line = getComputedStyle(element, "::first-line");
    const isShrunk = parseFloat(line.fontSize) < parseFloat(own.fontSize) / 2;
    return isShrunk || line.webkitTextFillColor != own.webkitTextFillColor;
  }

  return {
    state() {
      const texts = [...roots()].map((root) => root.body?.innerText ?? root.textContent ?? "");
      return {
        parsed: document.readyState != "loading",
        size: texts.reduce((sum, text) => sum + text.length, 0),
        markup: document.documentElement?.outerHTML.length ?? 0,
        busy:
          document.readyState != "complete" || // one picture can put that off for ever
          texts.some((text) => /^\s*(loading|please wait)\b.{0,30}$/im.test(text)) ||
          all("[aria-busy=true]").some((element) => element.checkVisibility()),
      };
    },

    // Do what a reader does: open what folds, and scroll to the end.
    async browse() {
      for (const details of all("details:not([open])")) {
        details.removeAttribute("name"); // or opening one closes another
        details.open = true;
      }
      const panes = all("*").filter(
        (e) =>
          e.clientHeight > innerHeight / 2 &&
          e.scrollHeight > e.clientHeight &&
          /auto|scroll/.test(getComputedStyle(e).overflowY),
      );
      for (const pane of new Set([document.scrollingElement, ...panes.slice(0, 3)])) {
        const end = pane ? pane.scrollHeight - pane.clientHeight : 0;
        if (end <= 0) continue;
        const step = Math.max(pane.clientHeight * 0.9, end / 60);
        for (let top = 0; top < end + step; top += step) {
          pane.scrollTo({ top, behavior: "instant" });
          await painted();
          await pause(10);
        }
        await pause(100);
        pane.scrollTo({ top: 0, behavior: "instant" });
      }
    },

    // Lay out what is put off until it is scrolled to, and end what is fading in or out.
    async finish(doubt) {
      for (const e of all("*").filter((e) => getComputedStyle(e).contentVisibility == "auto"))
        e.style?.setProperty("content-visibility", "visible", "important");
      for (const animation of [...roots()].flatMap((root) => root.getAnimations()))
        if (animation.playState == "running")
          try {
            animation.finish();
          } catch {} // it has no end
      await painted();
      for (const element of all("*")) if (hidesByPart(element)) element.setAttribute(doubt, "");
    },

    // Colours of any colour space, as red, green, blue and alpha from 0 to 255.
    colours(names) {
      const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
      return names.map((name) => {
        pen.clearRect(0, 0, 1, 1);
        pen.fillStyle = "transparent";
        pen.fillStyle = name;
        pen.fillRect(0, 0, 1, 1);
        return [...pen.getImageData(0, 0, 1, 1).data];
      });
    },
  };
})()
