// Draws what the cameras see, on a picture of 640 by 360.

type Pen = CanvasRenderingContext2D;

const shade = (light: number, alpha = 1): string => `hsl(145 32% ${light}% / ${alpha})`;

function shape(pen: Pen, light: number, ...points: number[]): void {
  pen.beginPath();
  for (let i = 0; i < points.length; i += 2) pen.lineTo(points[i] ?? 0, points[i + 1] ?? 0);
  pen.fillStyle = shade(light);
  pen.fill();
}

function box(pen: Pen, light: number, x: number, y: number, width: number, height: number): void {
  pen.fillStyle = shade(light);
  pen.fillRect(x, y, width, height);
  pen.strokeStyle = shade(light + 12);
  pen.strokeRect(x, y, width, height);
}

function oval(pen: Pen, color: string, x: number, y: number, width: number, height: number): void {
  pen.beginPath();
  pen.ellipse(x, y, width, height, 0, 0, 7);
  pen.fillStyle = color;
  pen.fill();
}

/** Upright panels along both walls, shrinking into the distance. */
function alongWalls(pen: Pen, light: number, decorate?: (x: number, y: number, i: number) => void): void {
  for (let i = 0; i < 4; i++) {
    const [near, far] = [12 + i * 52, 52 + i * 50];
    for (const side of [(x: number) => x, (x: number) => 640 - x]) {
      const [a, b] = [side(near), side(far)];
      shape(pen, light, a, 50 + near * 0.3, b, 50 + far * 0.3, b, 360 - far * 0.59, a, 360 - near * 0.59);
      decorate?.((a + b) / 2, 100 + near * 0.2, i);
    }
  }
}

const furnishings: Record<string, (pen: Pen, frame: number) => void> = {
  lobby(pen) {
    for (const x of [266, 320]) box(pen, 24, x, 136, 54, 94);
    box(pen, 50, 384, 172, 8, 16);
    for (const x of [90, 470]) box(pen, 15, x, 268, 90, 26);
  },
  store(pen) {
    for (const [x, y, size] of [
      [170, 185, 62],
      [415, 180, 66],
      [60, 225, 104],
      [78, 150, 75],
      [480, 215, 112],
    ] as const) {
      box(pen, 23, x, y, size, size);
      box(pen, 42, x, y, size, 6);
    }
  },
  plant(pen) {
    for (const x of [52, 122, 176, 450, 560]) box(pen, 26, x, 0, 22, 350 - Math.min(x, 620 - x) * 0.55);
    box(pen, 30, 0, 52, 640, 13);
    oval(pen, shade(5), 520, 160, 30, 44);
    shape(pen, 34, 520, 160, 505, 122, 535, 122, 520, 160, 545, 180, 528, 200, 520, 160, 508, 198, 494, 178);
    oval(pen, shade(62), 133, 170, 15, 15);
  },
  corridor(pen) {
    alongWalls(pen, 18);
    for (let i = 0; i < 6; i++) oval(pen, shade(60, 0.14), 320, 246 + i * 20, 22 + i * 11, 3);
  },
  servers(pen, frame) {
    alongWalls(pen, 5, (x, y, i) => {
      for (let row = 0; row < 7; row++) {
        oval(pen, shade(((frame >> 2) + row * 3 + i) % 5 ? 26 : 85), x, y + row * (24 - i * 4), 2.5, 2);
      }
    });
  },
  dock(pen) {
    for (let y = 96; y < 230; y += 12) box(pen, 17, 232, y, 176, 11);
    for (const y of [270, 282, 294]) box(pen, 28, 70, y, 130, 7);
    shape(pen, 8, 290, 230, 298, 230, 262, 360, 236, 360);
    shape(pen, 8, 342, 230, 350, 230, 404, 360, 378, 360);
  },
};

export function drawScene(pen: Pen, scene: string, frame: number): void {
  shape(pen, 11, 0, 0, 640, 0, 640, 360, 0, 360);
  shape(pen, 6, 0, 0, 640, 0, 420, 84, 220, 84);
  shape(pen, 21, 0, 360, 640, 360, 420, 230, 220, 230);
  box(pen, 14, 220, 84, 200, 146);
  furnishings[scene]?.(pen, frame);
  const lamp = pen.createRadialGradient(320, 60, 4, 320, 150, 330);
  lamp.addColorStop(0, shade(75, 0.4));
  lamp.addColorStop(0.55, shade(40, 0.08));
  lamp.addColorStop(1, shade(0, 0.55));
  pen.fillStyle = lamp;
  pen.fillRect(0, 0, 640, 360);
  oval(pen, shade(90), 320, 44, 30, 4);
}

export function drawCat(pen: Pen, frame: number): void {
  oval(pen, shade(46), 400, 316, 44, 21 + Math.sin(frame / 5));
  oval(pen, shade(50), 358, 314, 18, 16);
  shape(pen, 50, 342, 308, 344, 288, 356, 300, 362, 300, 373, 288, 375, 308);
  oval(pen, shade(38), 410, 334, 40, 5);
}

/** A shadow with no one to cast it, and the digits that it points to. */
export function drawAnomaly(pen: Pen, digits: string, frame: number): void {
  const pointing = frame % 36 < 26;
  pen.save();
  pen.filter = "blur(2px)";
  oval(pen, shade(2), 286, 256, 14, 9);
  shape(pen, 2, 262, 267, 306, 267, 288, 312, 276, 356, 256, 356, 262, 318, 234, 356, 214, 356, 248, 308);
  if (pointing) shape(pen, 2, 298, 268, 340, 234, 347, 237, 304, 282);
  pen.restore();
  if (!pointing) return;
  pen.save();
  pen.font = "bold 44px monospace";
  pen.textAlign = "center";
  pen.shadowColor = pen.fillStyle = `rgb(255 107 181 / ${frame % 7 === 6 ? 0.4 : 0.95})`;
  pen.shadowBlur = 18;
  pen.fillText(digits, 320, 128);
  pen.restore();
}
