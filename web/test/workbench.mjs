// The workbench in Chromium, and what a user does in it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after } from "node:test";
import { browse } from "./browser.mjs";

const { browser, origin, close } = await browse("site");
after(close);

export const PHONE = { viewport: { width: 375, height: 700 }, hasTouch: true, isMobile: true };
export const example = (name) => readFileSync(`../specs/${name}.toml`, "utf8");
export const linkWith = (keys) => `${origin}/#${new URLSearchParams(keys)}`;

/** The test fails on an error, a dialog, or a request to anywhere else. */
export async function visit(t, url, { before, ...device } = {}) {
  const context = await browser.newContext(device);
  const [page, faults] = [await context.newPage(), []];
  const home = url.split("/").slice(0, 3).join("/");
  page.setDefaultTimeout(20_000);
  context.on("request", (request) => request.url().replace("blob:", "").startsWith(home) || faults.push(request.url()));
  page.on("pageerror", (error) => faults.push(error));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  t.after(() => context.close().then(() => assert.deepEqual(faults, [])));
  await before?.(context);
  await page.goto(url);
  return page;
}

/** Opens the workbench by a link with these keys. */
export const open = (t, keys = {}, options = {}) => visit(t, linkWith(keys), options);

export const sees = (page, selector, text) => page.locator(selector).filter({ hasText: text, visible: true }).first().waitFor();
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const click = (page, name) => button(page, name).click();
export const go = (page, name) => page.getByRole("tab", { name, exact: true }).click();
export const field = (page, name) => page.getByLabel(name, { exact: true });
export const slider = (page, name) => page.getByRole("slider", { name, exact: true });

/** A row of a report that is up to date. */
export const seesRow = (page, text) => sees(page, ".result[aria-busy=false] tr", text);
export const seesResult = (page, text) => sees(page, ".result[aria-busy=false]", text);

export async function holds(box, value) {
  await box.page().waitForFunction(([element, own]) => element.value === own, [await box.elementHandle(), value]);
}

/** The text of the file that a button saves. */
export async function saved(page, name = "Save the design") {
  const [file] = await Promise.all([page.waitForEvent("download"), click(page, name)]);
  return readFileSync(await file.path(), "utf8");
}

export async function typeAtEnd(page, text) {
  await go(page, "Text");
  await page.locator(".cm-content").focus();
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText(text);
}

export async function dropFile(page, name, text, selector = "main") {
  const dataTransfer = await page.evaluateHandle((file) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([file.text], file.name));
    return transfer;
  }, { name, text });
  await page.dispatchEvent(selector, "drop", { dataTransfer });
}

export function paste(page, text) {
  return page.evaluate((own) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", own);
    document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}
