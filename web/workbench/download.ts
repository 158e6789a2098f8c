export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // A browser may not have begun to read it yet.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
