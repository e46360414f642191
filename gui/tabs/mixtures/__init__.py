"""The tab for mixtures of Gaussians, fitted by EM."""
