// Keeps the screen from sleeping. A page on plain http has no wake lock, so there it plays a tiny
// video. That is a live stream, because browsers let the screen sleep over a small, silent file.

/** @type {WakeLockSentinel | undefined} */
let lock;
let isRequesting = false;
const canvas = Object.assign(document.createElement("canvas"), { width: 2, height: 2 });
const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });

/**
 * Call this often: the browser lets go whenever the page is hidden.
 * @param {boolean} wanted
 */
export function keepAwake(wanted) {
  const attempt = navigator.wakeLock ? holdLock(wanted) : playVideo(wanted);
  attempt.catch(() => {}); // A phone that is saving power refuses, and is asked again next time.
}

/** @param {boolean} wanted */
async function holdLock(wanted) {
  if (!wanted) return lock?.release();
  if (isRequesting || lock?.released === false) return;
  isRequesting = true;
  lock = await navigator.wakeLock.request("screen").finally(() => {
    isRequesting = false;
  });
}

/** @param {boolean} wanted */
async function playVideo(wanted) {
  if (!wanted) return video.pause();
  if (!video.paused) return;
  video.srcObject ??= canvas.captureStream();
  video.ariaHidden = "true";
  document.body.append(video);
  canvas.getContext("2d")?.fillRect(0, 0, 2, 2);
  return video.play();
}
