# says: web page
# line: 3
```yaml
rules: needs
```
