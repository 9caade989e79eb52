// What other people's scripts put on the window, as far as the pages use it.

interface Window {
  gradio_config: { components: { id: number; props: { server_fns?: string[] } }[] };
  Plotly: { react(element: HTMLElement, figure: object): Promise<unknown>; purge(element: HTMLElement): void };
}
