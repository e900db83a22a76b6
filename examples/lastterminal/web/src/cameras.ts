import { type Output, tools } from "../webmcp/tools.js";
import { button, byId, fill, make, stillness } from "./dom.ts";
import type { Snapshot } from "./game.ts";
import { drawAnomaly, drawCat, drawScene } from "./scenery.ts";

type Feed = Output<"inspect_surveillance">;
type Camera = Output<"inspect_system">["cameras"][number];

const monitor = byId<HTMLCanvasElement>("feed-picture");
let timer: number | undefined;

function paint(canvas: HTMLCanvasElement, camera: Camera | Feed, frame: number): void {
  const pen = canvas.getContext("2d");
  if (!pen) return;
  pen.setTransform(canvas.width / 640, 0, 0, canvas.width / 640, 0, 0);
  drawScene(pen, camera.scene, frame);
  if ("view" in camera) {
    if (camera.anomaly) drawAnomaly(pen, camera.anomaly.clue, frame);
    else if (camera.unstable) drawCat(pen, frame);
    pen.fillStyle = "#c9ffdc";
    pen.font = "15px monospace";
    pen.fillText(`${camera.id}  ${camera.location.toUpperCase()}`, 16, 26);
    pen.fillText(frame % 16 < 8 ? "● REC" : "  REC", 574, 26);
  }
  pen.fillStyle = "#0004";
  for (let y = 0; y < 360; y += 4) pen.fillRect(0, y, 640, 1);
  pen.fillStyle = camera.unstable ? "#dfe5" : "#dfe1";
  pen.fillRect(0, (200 + frame * 5) % 360, 640, camera.unstable ? 9 : 26);
}

function thumbnail(camera: Camera): HTMLButtonElement {
  const picture = make("canvas", { width: 320, height: 180 });
  paint(picture, camera, 0);
  const choice = button(() => tools.inspect_surveillance({ cameraId: camera.id }), picture, camera.id);
  choice.value = camera.id;
  choice.ariaLabel = `${camera.id}, ${camera.location}${camera.unstable ? ", unstable" : ""}`;
  choice.dataset.unstable = `${!!camera.unstable}`;
  return choice;
}

export function drawCameras({ screen: { room, feed } }: Snapshot): void {
  clearInterval(timer);
  byId("feed-view").hidden = room?.system !== "surveillance" || !feed;
  if (room?.system !== "surveillance") return;
  const wall = byId("cameras");
  fill(wall, room.cameras, (cameras) => cameras.map(thumbnail));
  for (const choice of wall.querySelectorAll("button")) choice.ariaCurrent = `${choice.value === feed?.id}`;
  byId("monitor").hidden = !feed;
  if (!feed) return;
  byId("feed-view").textContent = feed.view;
  monitor.ariaLabel = `${feed.id}, ${feed.location}`;
  let frame = 0;
  paint(monitor, feed, frame);
  timer = setInterval(() => stillness.matches || document.hidden || paint(monitor, feed, ++frame), 110);
}
