/** The bundler writes these files into the JavaScript. */
declare module "*.wasm.gz" {
  const bytes: Uint8Array;
  export default bytes;
}
