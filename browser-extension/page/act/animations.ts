function endEventOf(animation: Animation): Event {
  const common = { bubbles: true, elapsedTime: Number(animation.effect?.getComputedTiming().activeDuration) / 1000 };
  if (animation instanceof CSSTransition)
    return new TransitionEvent("transitionend", { ...common, propertyName: animation.transitionProperty });
  if (animation instanceof CSSAnimation)
    return new AnimationEvent("animationend", { ...common, animationName: animation.animationName });
  return new AnimationPlaybackEvent("finish");
}

/**
 * A hidden tab does not advance its animations, nor say when they end. So they are ended at once and the page is told,
 * and the browser's own event is dropped when it comes at last.
 */
export function skipAnimations(animations: Animation[]): void {
  for (const animation of animations) {
    const { effect, playState } = animation;
    if (playState !== "running" || effect?.getComputedTiming().endTime === Infinity) continue;
    const event = endEventOf(animation);
    const target = event.type === "finish" ? animation : effect instanceof KeyframeEffect ? effect.target : null;
    animation.finish();
    target?.dispatchEvent(event);
    const dropLate = (late: Event): void => {
      if (!late.isTrusted || late.target !== target) return;
      late.stopImmediatePropagation();
      target?.removeEventListener(event.type, dropLate, true);
    };
    target?.addEventListener(event.type, dropLate, true);
    if (target) requestAnimationFrame(() => target.removeEventListener(event.type, dropLate, true));
  }
}
