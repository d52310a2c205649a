function endEventOf(animation: Animation): Event {
  const common = { bubbles: true, elapsedTime: Number(animation.effect?.getComputedTiming().activeDuration) / 1000 };
  if (animation instanceof CSSTransition)
    return new TransitionEvent("transitionend", { ...common, propertyName: animation.transitionProperty });
  if (animation instanceof CSSAnimation)
    return new AnimationEvent("animationend", { ...common, animationName: animation.animationName });
  return new AnimationPlaybackEvent("finish");
}

/** Fires an event that a hidden tab holds back until its next frame, and drops the browser's own when that comes. */
function fireEarly(target: EventTarget, event: Event): void {
  target.dispatchEvent(event);
  const dropLate = (late: Event): void => {
    if (!late.isTrusted || late.target !== target) return;
    late.stopImmediatePropagation();
    target.removeEventListener(event.type, dropLate, true);
  };
  target.addEventListener(event.type, dropLate, true);
  requestAnimationFrame(() => target.removeEventListener(event.type, dropLate, true));
}

/** A hidden tab does not advance its animations, nor say when they end. So they are ended at once. */
export function skipAnimations(animations: Animation[]): void {
  for (const animation of animations) {
    const { effect, playState } = animation;
    if (playState !== "running" || effect?.getComputedTiming().endTime === Infinity) continue;
    const event = endEventOf(animation);
    const target = event.type === "finish" ? animation : effect instanceof KeyframeEffect ? effect.target : null;
    animation.finish();
    if (target) fireEarly(target, event);
  }
}

export function announceClose(element: Element): void {
  if (document.hidden && element instanceof HTMLDialogElement && !element.open) fireEarly(element, new Event("close"));
}
