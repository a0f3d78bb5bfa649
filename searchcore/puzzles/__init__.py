"""What puzzle adapters share: plug-ins, the registry and the input layer."""
