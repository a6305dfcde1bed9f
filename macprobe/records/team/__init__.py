"""People who review one dive together: their comments, objections and co-signatures, and who is the Integrator."""
