/** Made by the build from the files in `figures`: each tag, and how to load its class. */
declare module "site:figures" {
  export const figures: Record<string, () => Promise<{ default: CustomElementConstructor }>>;
}
