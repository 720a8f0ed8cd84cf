// One tooltip, for a chart's figures and for terms of art, by pointer, touch or keyboard.

export function showTips() {
  const tip = document.body.appendChild(Object.assign(document.createElement('div'), { className: 'tip', hidden: true }));
  tip.ariaHidden = 'true';
  const show = (/** @type {PointerEvent | FocusEvent} */ event) => {
    const owner = event.target instanceof Element ? event.target.closest('[data-tip], .tips rect') : null;
    // The browser would show a title too, and later.
    const title = owner?.querySelector('title');
    owner?.setAttribute('data-tip', title?.textContent ?? owner.getAttribute('data-tip') ?? '');
    title?.remove();
    tip.hidden = !owner;
    if (!owner) return;
    tip.textContent = owner.getAttribute('data-tip');
    const box = owner.getBoundingClientRect();
    const [x, y] = 'clientX' in event ? [event.clientX, event.clientY] : [box.left, box.bottom - 12];
    const top = y + 18 + tip.offsetHeight < innerHeight ? y + 18 : y - 12 - tip.offsetHeight;
    tip.style.translate = `${Math.max(8, Math.min(x + 12, innerWidth - tip.offsetWidth - 8))}px ${Math.max(8, top)}px`;
  };
  addEventListener('pointermove', show);
  addEventListener('pointerdown', show);
  addEventListener('focusin', show);
  addEventListener('keydown', event => event.key === 'Escape' && (tip.hidden = true));
  addEventListener('scroll', () => tip.hidden = true, true);
}
