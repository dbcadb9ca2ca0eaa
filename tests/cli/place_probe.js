// Appended to a page under test. It clicks on each part, and reports the text that is shown and the
// point of the body that was aimed at.
addEventListener("load", () => {
  const canvas = byId("body");
  const viewer = new Viewer(canvas);
  Object.assign(viewer.camera, { heading: 0, tilt: 1.2 });
  const send = (type, [x, y]) => {
    const { left, top } = canvas.getBoundingClientRect();
    canvas.dispatchEvent(new PointerEvent(type, { clientX: left + x, clientY: top + y, isPrimary: true, bubbles: true }));
  };
  const click = (at) => (["pointerdown", "pointerup"].forEach((type) => send(type, at)), byId("place").textContent);
  const points = viewer.screenPoints();
  const cellsOf = (corners, weights) =>
    Array.from({ length: corners.length / weights.length }, (_, i) => ({ weights, vertices: [...corners.subarray(weights.length * i, weights.length * (i + 1))] }));
  const cells = [...cellsOf(viewer.triangles, [0.6, 0.3, 0.1]), ...cellsOf(viewer.lines, [0.8, 0.2])];
  const clicks = facts.parts.flatMap((_, part) => {
    const own = cells.filter(({ vertices }) => vertices.every((vertex) => viewer.places.partOf(vertex) === part));
    return [0.2, 0.5, 0.9].map((share) => {
      const spot = own[Math.floor(share * own.length)];
      const aim = [0, 1].map((axis) => blend(spot, (vertex) => points[vertex][axis]));
      const text = click(aim);
      // Another face of a solid may lie in front, so the point is the one that the page marked.
      const marked = [0, 1].map((axis) => blend(viewer.picked, (vertex) => points[vertex][axis]));
      const point = [0, 1, 2].map((axis) => blend(viewer.picked, (vertex) => viewer.rest[3 * vertex + axis]));
      return { text, point, part, pixels: Math.hypot(marked[0] - aim[0], marked[1] - aim[1]) };
    });
  });
  const shown = byId("place").textContent;
  [["pointerdown", [2, 2]], ["pointermove", [40, 2]], ["pointermove", [2, 2]], ["pointerup", [2, 2]]].forEach((step) => send(...step));
  const seen = { clicks, drag_keeps: byId("place").textContent === shown, miss: click([2, 2]) };
  document.body.textContent = `SEEN ${JSON.stringify(seen)} END`;
});
