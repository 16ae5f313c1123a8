// Stands in for what Ink loads to throttle frames, patch the console, watch signals and find the terminal's size.
// The terminal does those jobs itself or has them turned off.
export default function unused(): () => void {
  return () => {};
}

export const throttle = unused;
